"""Compiles a policy into host matchers and shims."""
