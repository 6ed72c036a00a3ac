/* QEMU's virt board starts every hart at the first byte of RAM. A hart may write nothing below its
   own stack. The variables come last, at the start of a megapage, so that one table can map them. */
ENTRY(reset)
SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.text.reset)) *(.text .text.*) }
  .rodata : {
    constants_begin = .;
    *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*)
    constants_end = .;
  }
  .init_array : { KEEP(*(.init_array*)) }
  .stacks ALIGN(4096) (NOLOAD) : { KEEP(*(.bss.stacks)) }
  .shared ALIGN(4096) (NOLOAD) : { *(.bss.shared) }
  .data ALIGN(0x200000) : { variables_begin = .; *(.data .data.* .sdata .sdata.*) }
  .bss : { *(.sbss .sbss.* .bss .bss.*) variables_end = .; }
}
ASSERT(SIZEOF(.init_array) == 0, "globals must be constant-initialised: no constructor is run")
