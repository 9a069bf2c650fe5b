"""A worker that does as its request says: crash, hang, hold so many megabytes, or tell its process's number."""

import os
import struct
import time


def send(kind, content=b""):
    os.write(3, kind + struct.pack("Q", len(content)) + content)


send(b"H")
with open(3, "rb") as pool:
    while head := pool.read(9):
        request = pool.read(struct.unpack("Q", head[1:])[0]).decode()
        held = b"x" * (int(request) * 1_000_000 if request.isdigit() else 0)
        send(b"P", struct.pack("f", 0.5) + b"begun")
        if request == "crash":
            os.kill(os.getpid(), 9)
        if request == "hang":
            time.sleep(1000)
        time.sleep(0.3 if held else 0)
        send(b"R", str(os.getpid()).encode())
