"""The tolerant listener: any English to chances for a scene's objects, and a program for the interpreter."""

from deixis.listening.hearing import Hearing, hear

__all__ = ["Hearing", "hear"]
