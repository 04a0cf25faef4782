/* Makes one object of an engine, with its parts between symbols that the kit's C
 * code knows. Each has a twin with the underscore that 32-bit Windows puts before
 * C names. */
SECTIONS {
  /* The padding gives the code pages of its own, which can be made to fault. */
  .text 0 : {
    gke_text_begin = .; _gke_text_begin = .;
    . += 4096;
    *(.text .text.* .text$*)
    . += 4096;
    gke_text_end = .; _gke_text_end = .;
  }
  .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
  /* Constructors and destructors are plain data, so that loading runs none. */
  .data 0 : {
    gke_data_begin = .; _gke_data_begin = .;
    *(.data .data.* .data$*)
    . = ALIGN(8);
    gke_init_begin = .; _gke_init_begin = .;
    *(SORT_BY_INIT_PRIORITY(.init_array.*)) *(.init_array)
    *(.ctors) *(SORT(.ctors.*))
    gke_init_end = .; _gke_init_end = .;
    gke_fini_begin = .; _gke_fini_begin = .;
    *(SORT_BY_INIT_PRIORITY(.fini_array.*)) *(.fini_array)
    *(.dtors) *(SORT(.dtors.*))
    gke_fini_end = .; _gke_fini_end = .;
    gke_data_end = .; _gke_data_end = .;
  }
  .bss 0 : {
    gke_bss_begin = .; _gke_bss_begin = .;
    *(.bss .bss.* .bss$* COMMON)
    gke_bss_end = .; _gke_bss_end = .;
  }
  .gketls 0 : { gke_tls_begin = .; *(.tdata .tdata.* .tbss .tbss.* .tcommon) BYTE(0) gke_tls_end = .; }
  .rodata 0 : { *(.rodata .rodata.*) }
  .gcc_except_table 0 : { *(.gcc_except_table .gcc_except_table.* .gcc_except_table$*) }
  .eh_frame 0 : { *(.eh_frame .eh_frame$*) }
  /* As plain data, the hooks in .CRT do not run on the host's threads. */
  .rdata 0 : { *(.rdata .rdata$* .CRT$*) }
  /* Under its plain name, ld would sort this table and not its relocations. */
  .pdata$gke 0 : { *(.pdata .pdata.* .pdata$*) }
  .xdata 0 : { *(.xdata .xdata.* .xdata$*) }
  /* A program's exports and icons. */
  /DISCARD/ : { *(.drectve) *(.rsrc .rsrc$*) *(.note.stapsdt .stapsdt.base) }
}
