/* Gathers GNU Go's variables between the symbols that state.c copies. Each has
 * a twin with the underscore that 32-bit Windows puts before C names. */
SECTIONS {
  .data 0 : {
    gnugo_data_begin = .; _gnugo_data_begin = .;
    *(.data .data.rel .data.rel.local)
    gnugo_data_end = .; _gnugo_data_end = .;
  }
  .bss 0 : {
    gnugo_bss_begin = .; _gnugo_bss_begin = .;
    *(.bss COMMON)
    gnugo_bss_end = .; _gnugo_bss_end = .;
  }
}
