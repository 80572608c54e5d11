"""Batches, stores and reports."""
