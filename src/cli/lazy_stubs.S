/* A stub for each function that the command takes from a shared library, so that a library is loaded
 * only when it is first called. Loading them all takes several times as long as solving a small
 * test. The build lists the functions with lazy_functions.sh.
 *
 * A stub jumps to the `address` of its struct lazy_function (see lazy.c). At first that is
 * first_call, which saves the arguments, has lazy_find set the real address, and jumps there. On
 * other CPUs this file defines nothing, and the libraries are loaded at the start as usual. */

#if defined(__x86_64__)

#include <cet.h>

    .macro jump_through entry
    _CET_ENDBR
    lea \entry(%rip), %r11
    jmp *(%r11)
    .endm

    .text
first_call:
    _CET_ENDBR
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .endr
    sub $128, %rsp
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\i, 16 * \i(%rsp)
    .endr
    mov %r11, %rdi
    call lazy_find
    mov %rax, %r11
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \i(%rsp), %xmm\i
    .endr
    add $128, %rsp
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .endr
    jmp *%r11

#elif defined(__aarch64__)

    .macro jump_through entry
    adrp x16, \entry
    add x16, x16, :lo12:\entry
    ldar x17, [x16]
    br x17
    .endm

    .text
    .balign 4
first_call:
    stp x29, x30, [sp, -224]!
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    str x\i, [sp, 16 + 8 * \i]
    str q\i, [sp, 96 + 16 * \i]
    .endr
    str x8, [sp, 80]
    mov x0, x16
    bl lazy_find
    mov x17, x0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldr x\i, [sp, 16 + 8 * \i]
    ldr q\i, [sp, 96 + 16 * \i]
    .endr
    ldr x8, [sp, 80]
    ldp x29, x30, [sp], 224
    br x17

#endif

#if defined(__x86_64__) || defined(__aarch64__)

/* The stub is hidden, so that plug-ins and other libraries call the real function. */
    .macro lazy_function library, name
    .text
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    jump_through .Lentry_\name
    .size \name, . - \name
    .section .rodata
.Llibrary_\name:
    .asciz "\library"
.Lname_\name:
    .asciz "\name"
    .data
    .balign 8
.Lentry_\name:
    .quad first_call, .Llibrary_\name, .Lname_\name
    .endm

#include "lazy_functions.inc"

#endif

    .section .note.GNU-stack, "", %progbits
