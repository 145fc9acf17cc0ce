lpexplain_subfolders()
