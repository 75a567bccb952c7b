stage         = "dev"
subnet_number = 1
