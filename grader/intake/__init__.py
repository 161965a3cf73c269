"""Reading what students hand in, however it was named, saved or rearranged."""
