"""The edges of tco's code that have run, as test/sanitize/edge_count.c keeps them."""

import mmap
import os


class Edges:
    """Starts from none. In a build that does not count them, there never are any."""

    def __init__(self):
        self.map = bytes(8)
        if "FUZZ_EDGES" in os.environ:
            with open(os.environ["FUZZ_EDGES"], "r+b") as file:
                self.map = mmap.mmap(file.fileno(), 0)
            self.map.write(bytes(len(self.map)))

    def count(self):
        return memoryview(self.map)[:8].cast("Q")[0]
