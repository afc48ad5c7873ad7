"""What every layer uses: errors, files, typed numbers, hashes, compiling, wording, progress."""
