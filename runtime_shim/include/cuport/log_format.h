// The layout of the buffer through which device printf and assert reach the host.
//
// The buffer is a CuportLogHeader followed by records. A thread claims room by adding to `used`. A
// record is a CuportLogRecord and its payload, padded to a multiple of 8 bytes. Object files hold
// code that writes this layout, so it may gain kinds of record but never change.
#pragma once

enum CuportLogFailure { kCuportNoFailure, kCuportAssertFailed, kCuportTrapped };

struct CuportLogHeader {
  unsigned used;     // Bytes of records claimed so far; may pass `capacity`.
  unsigned capacity; // Bytes of room for records. Only the host writes it.
  unsigned failure;  // A CuportLogFailure. It gets through even when there is no room left.
  unsigned dropped;  // Not zero when a record did not fit.
};

enum CuportLogKind {
  // Nothing from here on is a record: the first one that did not fit.
  kCuportLogEnd,
  // A null-terminated string, which later records name by the offset of this record.
  kCuportLogText,
  // 64-bit words: the format's text, then one for each argument.
  kCuportLogPrint,
  // 64-bit words: the texts of the condition, the file and the function, then the line, blockIdx
  // and threadIdx.
  kCuportLogAssert,
};

struct CuportLogRecord {
  unsigned kind; // A CuportLogKind.
  unsigned size; // Of the payload, without padding.
};
