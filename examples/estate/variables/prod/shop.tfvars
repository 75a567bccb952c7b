stage         = "Prod"
subnet_number = 2
