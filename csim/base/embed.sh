#!/bin/sh
# embed.sh TABLE FILE...: prints C source that holds the files, as an array of struct file.
set -eu
table=$1
shift
echo '#include "base/file.h"'
index=0
for file; do
    echo "static const unsigned char ${table}_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo "const struct file ${table}[] = {"
index=0
for file; do
    echo "{\"${file##*/}\", (const char *)${table}_${index}, sizeof ${table}_${index} - 1},"
    index=$((index + 1))
done
echo '{0}};'
