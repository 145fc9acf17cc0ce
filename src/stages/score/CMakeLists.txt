lpexplain_sources(lpexplain )
