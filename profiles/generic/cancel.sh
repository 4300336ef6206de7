#!/bin/sh
# Cancel each job, given as `id` or as `id;cluster`.
for job; do
    case "$job" in
    *";"*) scancel --clusters="${job#*;}" "${job%%;*}" ;;
    *) scancel "$job" ;;
    esac
done
