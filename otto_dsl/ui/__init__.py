"""`otto ui`: a local web page over the same files and actions as the command line."""
