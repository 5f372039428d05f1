"""Splitting texts into words, for both models."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def split_words(texts: pa.LargeStringArray) -> pa.ListArray:
    """Split as `str.split` does, except that white space at either end gives an empty token."""
    _, offsets, data = texts.buffers()
    start, stop = np.frombuffer(offsets, np.int64)[[texts.offset, texts.offset + len(texts)]]
    codes = np.frombuffer(data, np.uint8)[start:stop]
    # The ASCII splitter takes 40% less time, but misses the separator characters 28 to 31.
    plain = codes.max(initial=0) < 128 and not np.any(codes >> 2 == 28 >> 2)
    return (pc.ascii_split_whitespace if plain else pc.utf8_split_whitespace)(texts)
