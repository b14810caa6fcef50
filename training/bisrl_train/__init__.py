"""Trains the heads of bisrl's accurate mode, and tunes the encoder under them."""
