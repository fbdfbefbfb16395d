"""Opening a video or a sound with PyAV."""

from typing import Any


def open_media(source: Any, **options: Any) -> Any:
    import av  # most runs need none

    # Before version 19, a tag that is not UTF-8 fails the whole file. From 19, the option does.
    if int(av.__version__.partition(".")[0]) < 19:
        options["metadata_errors"] = "ignore"
    return av.open(source, **options)
