"""What a host declares, where an install goes, and calls that no host has made."""
