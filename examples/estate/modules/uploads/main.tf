variable "name" {
  type = string
}

variable "retention" {
  type = object({ expire_after_days = optional(number, 3650) })
}

resource "aws_s3_bucket" "this" {
  bucket = "${var.name}-uploads"
}

resource "aws_s3_bucket_lifecycle_configuration" "this" {
  bucket = aws_s3_bucket.this.id

  rule {
    id     = "expire"
    status = "Enabled"
    filter {}
    expiration {
      days = var.retention.expire_after_days
    }
  }
}
