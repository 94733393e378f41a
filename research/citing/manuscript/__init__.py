"""Someone else's report: its sentences, and what each of them cites."""
