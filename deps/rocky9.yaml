name: rocky9
extends: el9
summary: Rocky Linux 9
aliases: [rockylinux9]
os-id: rocky
mirrors:
  rocky: https://dl.rockylinux.org/pub/rocky
repos:
  baseos:
    url: "https://dl.rockylinux.org/pub/rocky/9/BaseOS/{{arch}}/os"
    keys: [rocky-9.asc]
  appstream:
    url: "https://dl.rockylinux.org/pub/rocky/9/AppStream/{{arch}}/os"
    keys: [rocky-9.asc]
