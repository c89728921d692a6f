# From the repository's root:
#   PREFIX=REGISTRY/NAMESPACE/ TAG=0.1.0 docker buildx bake -f deploy/docker-bake.hcl --push

# What comes before `troupe` in the images' names, with its last slash.
variable "PREFIX" {
  default = ""
}

variable "TAG" {
  default = "latest"
}

# See the Dockerfile.
variable "BINARY" {
  default = "compiled"
}

group "default" {
  targets = ["service", "workspaces"]
}

target "_common" {
  context    = "."
  dockerfile = "deploy/Dockerfile"
  platforms  = ["linux/amd64", "linux/arm64"]
  args       = { BINARY = BINARY }
  labels = {
    "org.opencontainers.image.licenses" = "MIT OR Apache-2.0"
    "org.opencontainers.image.version"  = TAG
  }
}

target "service" {
  inherits = ["_common"]
  target   = "service"
  tags     = ["${PREFIX}troupe:${TAG}"]
}

# The official Java images are not Debian based, so Java is Debian's own.
target "workspaces" {
  name = variant.name
  matrix = {
    variant = [
      { name = "workspace", base = "debian:bookworm-slim", packages = "" },
      { name = "workspace-python", base = "python:3.13-slim-bookworm", packages = "" },
      { name = "workspace-java", base = "debian:bookworm-slim", packages = "default-jdk-headless" },
      { name = "workspace-go", base = "golang:1-bookworm", packages = "" },
    ]
  }
  inherits = ["_common"]
  target   = "workspace"
  args     = { BASE_IMAGE = variant.base, PACKAGES = variant.packages }
  tags     = ["${PREFIX}troupe-${variant.name}:${TAG}"]
}
