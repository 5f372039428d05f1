"""Exercises that mark themselves: derive it, code it, and find the wrong step."""

from softmaxbook.book.exercises.code_it import CodeIt
from softmaxbook.book.exercises.derive_it import DeriveIt
from softmaxbook.book.exercises.marking import Exercise, Mark
from softmaxbook.book.exercises.wrong_step import FindTheWrongStep

__all__ = ["CodeIt", "DeriveIt", "Exercise", "FindTheWrongStep", "Mark"]
