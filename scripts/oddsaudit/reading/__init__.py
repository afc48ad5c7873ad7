"""Reads the files that people have: tables of claims, logs of games, and counts of spins.

formats/ turns a file's bytes into grids of cells, and claims/, logs/ and spins/ give those a
meaning. These three share the user's options/, and the modules of this folder.
"""
