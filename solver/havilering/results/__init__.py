"""What searches and bots answer, as plain data. Nothing here loads a kernel, so readers and writers stay quick."""
