tier = "module"
zone = "module"
