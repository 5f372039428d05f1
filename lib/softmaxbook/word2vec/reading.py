"""Read a text file or lists of tokens once, in pieces of bounded size, and number the tokens."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from softmaxbook.sgd.tokens import split_words

Ids = NDArray[np.int32]
Source = str | os.PathLike[str] | Iterable[Iterable[str]]

_CHARACTERS = 1 << 21
_TOKENS = 1 << 18
# Splitting takes about twice as long as numbering, which only one thread can do.
_SPLITTERS = 2


class Lexicon:
    """Numbers tokens in the order of their first appearance, after two that are not words."""

    END, EMPTY = 0, 1
    END_TOKEN = object()

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = defaultdict(count().__next__)
        self.number([self.END_TOKEN, ""])

    def number(self, tokens: Sequence[Any]) -> Ids:
        try:
            return np.fromiter(map(self._numbers.__getitem__, tokens), np.int32, len(tokens))
        except TypeError:
            _check_tokens(tokens)
            raise

    def tokens(self) -> list[Any]:
        """Return the token of each number."""
        _check_tokens(self._numbers)
        return list(self._numbers)


def read(source: Source, encoding: str, lexicon: Lexicon, threads: int) -> Iterator[Ids]:
    """Yield the numbers of the tokens in `source`, with `Lexicon.END` between sentences."""
    if not isinstance(encoding, str):
        raise TypeError(f"encoding must be a name such as 'utf-8', not {encoding!r}.")
    if isinstance(source, str | os.PathLike):
        texts = _texts(source, encoding)
        pieces = _split_ahead(texts) if threads > 1 else map(_split, texts)
        return (_number(*piece, lexicon) for piece in pieces)
    if not isinstance(source, Iterable):
        raise TypeError(f"corpus must be a path or lists of tokens, not {type(source).__name__}.")
    return map(lexicon.number, _tokens(source))


def _tokens(sentences: Iterable[Iterable[str]]) -> Iterator[list[Any]]:
    tokens: list[Any] = []
    for position, sentence in enumerate(sentences):
        if type(sentence) is not list and (
            isinstance(sentence, str | bytes | Set | Mapping) or not isinstance(sentence, Iterable)
        ):
            raise TypeError(
                f"Sentence {position} of the corpus has type {type(sentence).__name__}, not a list "
                "of tokens. Give a list such as line.split() for each sentence, or a file's path."
            )
        tokens.extend(sentence)
        tokens.append(Lexicon.END_TOKEN)
        if len(tokens) >= _TOKENS:
            yield tokens
            tokens = []
    yield tokens


def _check_tokens(tokens: Iterable[Any]) -> None:
    for token in tokens:
        if not isinstance(token, str) and token is not Lexicon.END_TOKEN:
            raise TypeError(f"Tokens must be strings, but the corpus holds {token!r:.60}.")


def _texts(path: str | os.PathLike[str], encoding: str) -> Iterator[str]:
    """Yield a file's text in pieces that may end inside a line, but never inside a word."""
    problem = f"{os.fspath(path)} is not plain text in the encoding {encoding!r}"
    advice = "Set encoding to the file's own, such as 'cp1252', 'gb18030' or 'utf-16'."
    rest = ""
    try:
        with open(path, encoding=encoding) as file:
            # Reading as much again as is left over keeps the time linear if a word is huge.
            while piece := file.read(max(_CHARACTERS, len(rest))):
                if "\0" in piece:
                    raise ValueError(f"{problem}: it holds NUL characters. {advice}")
                # Files that were joined keep a byte order mark at each seam.
                text = rest + piece.replace("\ufeff", "")
                rest = text.rsplit(maxsplit=1)[-1] if text[-1:].strip() else ""
                yield text.removesuffix(rest)
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise ValueError(f"{problem}: {error.reason} in {near!r}. {advice}") from None
    except LookupError:
        raise ValueError(f"Python knows no text encoding {encoding!r}. {advice}") from None
    yield rest


def _split(text: str) -> tuple[pa.DictionaryArray, pa.Array]:
    """Return the tokens of `text`, and the positions among them at which its lines end."""
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
    sentences = split_words(lines)
    return sentences.values.dictionary_encode(), sentences.offsets[1:-1]


def _split_ahead(texts: Iterable[str]) -> Iterator[tuple[pa.DictionaryArray, pa.Array]]:
    """Split the texts on other threads, while the caller numbers those before."""
    with ThreadPoolExecutor(_SPLITTERS) as pool:
        pending: deque[Future[tuple[pa.DictionaryArray, pa.Array]]] = deque()
        for text in texts:
            pending.append(pool.submit(_split, text))
            if len(pending) > _SPLITTERS:
                yield pending.popleft().result()
        yield from map(Future.result, pending)


def _number(tokens: pa.DictionaryArray, ends: pa.Array, lexicon: Lexicon) -> Ids:
    # Only the distinct tokens become Python strings.
    ids = lexicon.number(tokens.dictionary.to_pylist()).take(tokens.indices.to_numpy())
    return np.insert(ids, ends.to_numpy(), Lexicon.END)
