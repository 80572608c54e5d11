"""Reading many records at once, from JSON, CSV or Parquet.

Each format has a *scanner*, which takes out the fields that vary from record to record. All the rest of a record is its
*frame*. The plain reader reads one record of each frame in full, and that *model* stands for the frame. The compiled
checker then passes each record that is legal and says only what is true. Whatever does not pass is left for the plain
reader, which alone words the errors.
"""
