"""What the Snakefile plans and runs."""
