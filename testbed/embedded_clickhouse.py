"""Runs ClickHouse's embedded build as a server: embedded_clickhouse.py LIBCHDB ARGUMENT..."""

import ctypes
import os
import sys


def main(library: str, arguments: list[str]) -> None:
    argv = [os.fsencode(argument) for argument in ["clickhouse", *arguments]]
    chdb = ctypes.CDLL(library)
    chdb.chdb_query_cmdline.restype = ctypes.c_void_p
    chdb.chdb_result_error.argtypes = [ctypes.c_void_p]
    chdb.chdb_result_error.restype = ctypes.c_char_p
    result = chdb.chdb_query_cmdline(len(argv), (ctypes.c_char_p * len(argv))(*argv))
    # The query serves until the process is killed, so returning is a failure.
    sys.exit(f"ClickHouse ended: {chdb.chdb_result_error(result)!r}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
