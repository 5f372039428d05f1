"""Taking over BLAS's threads.

They would leave the exponentials and the sparse products on one core, and they slow small matrices
down. So a fit holds BLAS to one thread, and shares its blocks of rows among that many itself.
"""

from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController


class SerialBlas:
    """Holds BLAS to one thread from the start of the first fit to the end of the last.

    Entering gives the number of threads that BLAS was allowed.
    """

    def __init__(self) -> None:
        self.libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self.lock, self.fits = Lock(), 0
        self.allowed: list[int] = []

    def __enter__(self) -> int:
        with self.lock:
            if not self.fits:
                self.allowed = [library.num_threads for library in self.libraries]
                for library in self.libraries:
                    library.set_num_threads(1)
            self.fits += 1
        return min(self.allowed, default=1)

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.fits -= 1
            if not self.fits:
                for library, count in zip(self.libraries, self.allowed, strict=True):
                    library.set_num_threads(count)


serial_blas = cache(SerialBlas)
