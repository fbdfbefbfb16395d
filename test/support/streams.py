"""A network camera on this machine."""

import socket
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2

PASSWORD = "opensesame"


@contextmanager
def mjpeg_camera(picture, frames=10**9):
    """It serves `frames` images to each connection, and none while it is not `on`."""
    camera, ended = SimpleNamespace(picture=picture, on=True), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            known = f"Basic {b64encode(f'ann:{PASSWORD}'.encode()).decode()}"
            admitted = camera.on and self.headers["Authorization"] == known
            self.send_response(200 if admitted else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=f")
            self.end_headers()
            with suppress(ConnectionError):
                for _ in range(frames * admitted):
                    if ended.wait(0.02) or not camera.on:
                        break
                    jpeg = cv2.imencode(".jpg", camera.picture)[1].tobytes()
                    part = b"--f\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
                    self.wfile.write(part % (len(jpeg), jpeg))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        camera.url = f"http://ann:{PASSWORD}@127.0.0.1:{server.server_port}/video"
        try:
            yield camera
        finally:
            ended.set()
            server.shutdown()


@contextmanager
def rpicam_stream(picture):
    """The URL of bare JPEGs in datagrams, as `rpicam-vid --codec mjpeg -o udp://...` sends them."""
    jpeg, ended, largest = cv2.imencode(".jpg", picture)[1].tobytes(), threading.Event(), 65507
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        address = free.getsockname()

    def send():
        with socket.socket(type=socket.SOCK_DGRAM) as out:
            while not ended.wait(0.01):
                for start in range(0, len(jpeg), largest):
                    out.sendto(jpeg[start : start + largest], address)

    threading.Thread(target=send, daemon=True).start()
    try:
        yield f"udp://127.0.0.1:{address[1]}?localaddr=127.0.0.1"
    finally:
        ended.set()
