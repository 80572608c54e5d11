"""Judging and tuning a set of rules."""
