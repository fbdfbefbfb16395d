"""Expands a xacro file, even one whose packages are checked out but not built."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

from icu_gaze.config.resources import cache_folder, share
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import replacing


def expand(path: Path, args: Mapping[str, str]) -> str:
    """A bundled head is kept in the user's cache, since xacro takes a third of a node's start."""
    folder = path.resolve().parent
    if args or folder != share() / "urdf":
        return _expand(path, args)
    sources = [path.name.encode(), *(file.read_bytes() for file in sorted(folder.glob("*.xacro")))]
    kept = cache_folder() / "urdf" / f"{sha256(b''.join(sources)).hexdigest()[:32]}.urdf"
    with suppress(OSError):
        return kept.read_text(encoding="utf-8")
    text = _expand(path, args)
    with suppress(InputError), replacing(kept) as draft:
        draft.write_text(text, encoding="utf-8")
    return text


def _expand(path: Path, args: Mapping[str, str]) -> str:
    # Only those who use it pay for the imports.
    import xacro
    from xacro import substitution_args

    # xacro has no setting for where packages are, and asks only ament's index.
    own, find = substitution_args._eval_find, cache(partial(_find_package, path.resolve()))
    substitution_args._eval_find = substitution_args._eval_dict["find"] = find
    try:
        return str(xacro.process_file(str(path), mappings=dict(args)).documentElement.toxml())
    except Exception as error:  # xacro evaluates Python, so anything can come out
        raise InputError(f"xacro failed: {_cause(error)}") from None
    finally:
        substitution_args._eval_find = substitution_args._eval_dict["find"] = own


def _cause(error: BaseException) -> str:
    inner = getattr(error, "exc", None)
    if inner and (str(error).startswith("<class") or isinstance(inner, InputError)):
        return _cause(inner)
    return " ".join(str(error).split())


def _find_package(file: Path, name: str) -> str:
    with suppress(ImportError, LookupError, OSError, ValueError):
        from ament_index_python.packages import get_package_share_directory

        return str(get_package_share_directory(name))
    for manifest in _manifests_near(file):
        with suppress(OSError, ElementTree.ParseError):
            if ElementTree.parse(manifest).findtext("name", "").strip() == name:
                return str(manifest.parent)
    raise InputError(
        f"it needs the package '{name}': source a workspace that has it, "
        "or put its folder beside this file's package"
    )


def _manifests_near(file: Path) -> Iterator[Path]:
    """Of the file's own package, then of the others in its repository and its workspace."""
    for folder in file.parents:
        if (folder / "package.xml").is_file():
            yield folder / "package.xml"
            for above in folder.parents[:-1][:2]:
                yield from sorted(above.glob("*/package.xml"))
                yield from sorted(above.glob("*/*/package.xml"))
            return
