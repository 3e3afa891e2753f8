"""Installs a policy into each host."""
