"""What the public functions return: frozen, and holding none of the caller's arrays.

`wrapping.py` makes fits and paths from a model's solutions.
"""
