"""Mechanical gates for coding agents."""
