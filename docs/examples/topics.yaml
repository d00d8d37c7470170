location: [location, walk, station]
cleanliness: [clean, dirty, filthy, smell]
host: [host, staff, reply]
