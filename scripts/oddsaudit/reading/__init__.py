"""From the file that a person has to the numbers that it claims."""
