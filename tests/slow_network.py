"""A relay on loopback that delays every byte, as a school's network does."""

import contextlib
import queue
import socket
import threading
import time
from urllib.parse import urlsplit


@contextlib.contextmanager
def delayed(url, round_trip):
    """The address at which the server at `url` answers `round_trip` seconds later."""
    target = urlsplit(url)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _start(_accept, listener, (target.hostname, target.port), round_trip / 2)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}{target.path}"
        listener.shutdown(socket.SHUT_RDWR)


def _start(function, *arguments):
    def until_closed():
        with contextlib.suppress(OSError):
            function(*arguments)

    threading.Thread(target=until_closed, daemon=True).start()


def _accept(listener, address, delay):
    while True:
        near, far = listener.accept()[0], socket.create_connection(address)
        for source, sink in ((near, far), (far, near)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            on_the_way = queue.SimpleQueue()
            _start(_read, source, on_the_way, delay)
            _start(_write, sink, on_the_way)


def _read(source, on_the_way, delay):
    try:
        while chunk := source.recv(2**20):
            on_the_way.put((time.monotonic() + delay, chunk))
    finally:
        on_the_way.put(None)


def _write(sink, on_the_way):
    while piece := on_the_way.get():
        due, chunk = piece
        time.sleep(max(0, due - time.monotonic()))
        sink.sendall(chunk)
    sink.shutdown(socket.SHUT_WR)
