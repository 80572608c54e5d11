"""Running a search: its limits, its threads and its working memory."""
