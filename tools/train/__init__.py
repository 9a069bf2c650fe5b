"""Trainers for the networks that ship in the library. See docs/model.md."""
