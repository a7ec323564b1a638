"""What cards and tasks cite. Cheap to import."""

REFERENCE = "http://oa.las.ac.cn/oainone/service/browseall/read1?ptype=TH&workid=TH202002020000983CD"
"""A library's record of the thesis, with its abstract."""
CITATION = """@mastersthesis{sakakini2016automatic,
  author = {Sakakini, Tarek J.},
  school = {University of Illinois at Urbana-Champaign},
  title = {Automatic Generation of Tunable Analogy Benchmarks for Word Representations},
  year = {2016},
}
"""
