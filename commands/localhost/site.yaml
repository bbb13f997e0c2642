# The practice site, which `otto demo` serves.
home: http://localhost:8770/
