"""The chapters that are the same for every game. Each has its template beside it."""
