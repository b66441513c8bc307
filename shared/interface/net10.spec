# The JIT-EE interface of .NET 10, and how upstream's packets store it. docs/architecture.md explains the notation.
# Every size here is taken from the runtime or from upstream, and the generator checks the fields against it.
version 10 "7a8cbc56-9e19-4321-80b9-a0d2c578c945"

# The packets that hold what the JIT made, in any version: some of these ids are retired.
results 113-133, 138, 146, 176, 179, 180, 185

# ---- Meanings. A flag is given by the number of its bit.

enum result_code bits (
    OK, BAD_CODE = 0x80000001 "bad code", OUT_OF_MEMORY "out of memory", INTERNAL_ERROR "internal error",
    SKIPPED "skipped", RECOVERABLE_ERROR "recoverable error", IMPLEMENTATION_LIMIT "implementation limit")
enum target_os u32 (WINDOWS, UNIX, APPLE)
enum machine bits (X86 = 0x14c, ARM = 0x1c4, X64 = 0x8664, ARM64 = 0xaa64)
flags jit_flag bits64 (
    SPEED_OPT, SIZE_OPT, DEBUG_CODE, DEBUG_EnC, DEBUG_INFO, MIN_OPT, ENABLE_CFG, OSR, ALT_JIT, FROZEN_ALLOC_ALLOWED,
    AOT = 11, PROF_ENTERLEAVE, PROF_NO_PINVOKE_INLINE, RELOC = 15, IL_STUB, PROCSPLIT, BBINSTR, BBINSTR_IF_LOOPS, BBOPT,
    FRAMED, PUBLISH_SECRET_PARAM, USE_PINVOKE_HELPERS, REVERSE_PINVOKE, TRACK_TRANSITIONS, TIER0, TIER1, NO_INLINING,
    ASYNC = 31)
# Those of x64.
enum instruction_set u32 (X86BASE = 1, SSE42, AVX, AVX2, AVX512, AVX512V2, AVX512V3, AVX10V1, AVX10V2, APX)
list foreseen_instruction_sets of instruction_set (SSE42, AVX, AVX2, AVX512, AVX512V2, AVX10V1, APX)
# With the words that the JIT's listings have for them.
enum jit_type u32 (
    UNDEF "<UNDEF>", VOID "void", BOOL "bool", CHAR "char", SBYTE "sbyte", BYTE "byte", SHORT "short", USHORT "ushort",
    INT "int", UINT "uint", LONG "long", ULONG "ulong", NATIVE_INT "nint", NATIVE_UINT "nuint", FLOAT "float",
    DOUBLE "double", STRING "string", POINTER "ptr", BY_REF "byref", VALUE_CLASS "struct", CLASS "class",
    TYPED_BY_REF "typedbyref", VARIABLE "var")
# printClassName reads a type's method table, and these have none.
list unprintable_types of jit_type (BY_REF, VARIABLE)
# Whether RuntimeArgumentHandle and the two internal handle structs pass for native integers.
enum handle_struct u32 (IS_INTEGER = 1)
# Whether crossgen2 and ilc answer the questions that lead to the name of an assembly.
enum compilers u32 (NAME_ASSEMBLIES = 1)
flags type_modifier bits (PINNED = 6, COPY_WITH_HELPER)
flags call_convention bits (GENERIC = 4, HAS_THIS, EXPLICIT_THIS, TYPE_PARAMETER, ASYNC)
flags method_flag bits (
    STATIC = 3, FINAL, SYNCHRONIZED, VIRTUAL, ABSTRACT = 10, FORCE_INLINE = 16, SHARED, DELEGATE_INVOKE, PINVOKE,
    NO_GC_CHECK = 21, INTRINSIC, CONSTRUCTOR, AGGRESSIVE_OPT, DONT_INLINE = 28, DONT_INLINE_CALLER)
flags class_flag bits (
    FINAL = 4, INTRINSIC = 9, ABSTRACT, VALUE_CLASS = 16, SHARED, VARIABLE_SIZE, ARRAY, OVERLAPPING_FIELDS, INTERFACE,
    CONTAINS_GC_POINTER = 24, DELEGATE, INDEXABLE_FIELDS, BY_REF_LIKE, BEFORE_FIELD_INIT = 29)
flags field_flag bits (STATIC, UNMANAGED, FINAL, STATIC_IN_HEAP, NEEDS_CLASS_INITIALIZATION = 5)
# What the JIT has learnt about a method.
flags attribute bits (BAD_INLINEE, SWITCHED_TO_MIN_OPTS = 3, SWITCHED_TO_OPTIMIZED)
flags access bits (SAME_THIS, NOT_NULL = 2, LDFTN = 4, GET = 8, SET, ADDRESS, INIT_ARRAY, INLINE_CHECK = 15)
flags clause_flag bits (FILTER, FINALLY, FAULT, DUPLICATE, SAME_TRY)
enum call_kind u32 (DIRECT, CODE_POINTER, STUB, LDVIRTFTN, VTABLE)
enum inline_decision i32 (NEVER = -2, FAIL, PASS, PREJIT_SUCCESS, CHECK_SUCCESS, CHECK_VM_FAIL)
enum tail_call_decision i32 (FAIL = -1, OPTIMIZED, RECURSIVE, HELPER)
enum builtin_class u32 (OBJECT, TYPED_BY_REF, TYPE_HANDLE, FIELD_HANDLE, METHOD_HANDLE, STRING, ARGUMENT_HANDLE, TYPE)
list classes_upstream_expects of builtin_class (
    OBJECT, TYPED_BY_REF, TYPE_HANDLE, FIELD_HANDLE, METHOD_HANDLE, STRING, TYPE)
enum type_layout u32 (COMPLETE, PARTIAL, FAILED)
enum relocation u16 (ABSOLUTE_64 = 0xa, RELATIVE_32 = 0x10, ARM64_TLS_CALL = 0x10a, NONE = 0xffff)
flags allocation bits (CODE_16, DATA_16, CODE_32, DATA_32, DATA_64)
enum variable_place u32 (
    REGISTER, REGISTER_BY_REF, FLOAT_REGISTER, STACK, STACK_BY_REF, TWO_REGISTERS, REGISTER_AND_STACK,
    STACK_AND_REGISTER, TWO_STACK_SLOTS, FLOAT_STACK, FIXED_VARARG)
enum profile_source u32 (UNKNOWN, STATIC, DYNAMIC, BLEND, TEXT, IBC, SAMPLING, SYNTHESIS)
# The low bits of a profile entry's kind are one of profile_item.
enum profile_item bits (NONE, FOUR_BYTES, EIGHT_BYTES, CLASS, METHOD, MASK = 0xf)
enum profile_kind bits (
    BLOCK_COUNT_32 = 0x41, BLOCK_COUNT_64, HISTOGRAM_COUNT_32 = 0xb1, HISTOGRAM_COUNT_64 = 0x82,
    CLASS_HISTOGRAM = 0xc3, METHOD_HISTOGRAM, EDGE_COUNT_32 = 0x181, EDGE_COUNT_64, LIKELY_CLASS = 0x1c3, LIKELY_METHOD)
enum helper u32 (
    UNDEF, DIV, MOD, UDIV, UMOD, LLSH, LRSH, LRSZ, LMUL, LMUL_OVF, ULMUL_OVF, LDIV, LMOD, ULDIV, ULMOD, LNG2FLT,
    LNG2DBL, ULNG2FLT, ULNG2DBL, DBL2INT_OVF, DBL2LNG, DBL2LNG_OVF, DBL2UINT_OVF, DBL2ULNG, DBL2ULNG_OVF, FLTREM,
    DBLREM, NEWFAST, NEWFAST_MAYBEFROZEN, NEWSFAST, NEWSFAST_FINALIZE, NEWSFAST_ALIGN8, NEWSFAST_ALIGN8_VC,
    NEWSFAST_ALIGN8_FINALIZE, NEW_MDARR, NEW_MDARR_RARE, NEWARR_1_DIRECT, NEWARR_1_MAYBEFROZEN, NEWARR_1_PTR,
    NEWARR_1_VC, NEWARR_1_ALIGN8, STRCNS, INITCLASS, INITINSTCLASS, ISINSTANCEOFINTERFACE, ISINSTANCEOFARRAY,
    ISINSTANCEOFCLASS, ISINSTANCEOFANY, CHKCASTINTERFACE, CHKCASTARRAY, CHKCASTCLASS, CHKCASTANY, CHKCASTCLASS_SPECIAL,
    ISINSTANCEOF_EXCEPTION, BOX, BOX_NULLABLE, UNBOX, UNBOX_TYPETEST, UNBOX_NULLABLE, GETREFANY, ARRADDR_ST,
    LDELEMA_REF, THROW, RETHROW, THROWEXACT, USER_BREAKPOINT, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, THROWNULLREF,
    VERIFICATION, FAIL_FAST, METHOD_ACCESS_EXCEPTION, FIELD_ACCESS_EXCEPTION, CLASS_ACCESS_EXCEPTION, ENDCATCH,
    MON_ENTER, MON_EXIT, GETCLASSFROMMETHODPARAM, GETSYNCFROMCLASSHANDLE, STOP_FOR_GC, POLL_GC, CHECK_OBJ, ASSIGN_REF,
    CHECKED_ASSIGN_REF, ASSIGN_REF_ENSURE_NONHEAP, ASSIGN_BYREF, BULK_WRITEBARRIER, GETFIELDADDR, GETSTATICFIELDADDR,
    GETSTATICFIELDADDR_TLS, GET_GCSTATIC_BASE, GET_NONGCSTATIC_BASE, GETDYNAMIC_GCSTATIC_BASE,
    GETDYNAMIC_NONGCSTATIC_BASE, GETPINNED_GCSTATIC_BASE, GETPINNED_NONGCSTATIC_BASE, GET_GCSTATIC_BASE_NOCTOR,
    GET_NONGCSTATIC_BASE_NOCTOR, GETDYNAMIC_GCSTATIC_BASE_NOCTOR, GETDYNAMIC_NONGCSTATIC_BASE_NOCTOR,
    GETPINNED_GCSTATIC_BASE_NOCTOR, GETPINNED_NONGCSTATIC_BASE_NOCTOR, GET_GCTHREADSTATIC_BASE,
    GET_NONGCTHREADSTATIC_BASE, GETDYNAMIC_GCTHREADSTATIC_BASE, GETDYNAMIC_NONGCTHREADSTATIC_BASE,
    GET_GCTHREADSTATIC_BASE_NOCTOR, GET_NONGCTHREADSTATIC_BASE_NOCTOR, GETDYNAMIC_GCTHREADSTATIC_BASE_NOCTOR,
    GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR, GETDYNAMIC_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED,
    GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED, GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED2,
    GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED2_NOJITOPT, DBG_IS_JUST_MY_CODE, PROF_FCN_ENTER, PROF_FCN_LEAVE,
    PROF_FCN_TAILCALL, PINVOKE_CALLI, TAILCALL, GETCURRENTMANAGEDTHREADID, INIT_PINVOKE_FRAME, MEMSET, MEMZERO, MEMCPY,
    NATIVE_MEMSET, RUNTIMEHANDLE_METHOD, RUNTIMEHANDLE_CLASS, TYPEHANDLE_TO_RUNTIMETYPE,
    TYPEHANDLE_TO_RUNTIMETYPE_MAYBENULL, METHODDESC_TO_STUBRUNTIMEMETHOD, FIELDDESC_TO_STUBRUNTIMEFIELD,
    TYPEHANDLE_TO_RUNTIMETYPEHANDLE, TYPEHANDLE_TO_RUNTIMETYPEHANDLE_MAYBENULL, VIRTUAL_FUNC_PTR, READYTORUN_NEW,
    READYTORUN_NEWARR_1, READYTORUN_ISINSTANCEOF, READYTORUN_CHKCAST, READYTORUN_GCSTATIC_BASE,
    READYTORUN_NONGCSTATIC_BASE, READYTORUN_THREADSTATIC_BASE, READYTORUN_THREADSTATIC_BASE_NOCTOR,
    READYTORUN_NONGCTHREADSTATIC_BASE, READYTORUN_VIRTUAL_FUNC_PTR, READYTORUN_GENERIC_HANDLE, READYTORUN_DELEGATE_CTOR,
    READYTORUN_GENERIC_STATIC_BASE, EE_PERSONALITY_ROUTINE, EE_PERSONALITY_ROUTINE_FILTER_FUNCLET, ASSIGN_REF_EAX,
    ASSIGN_REF_EBX, ASSIGN_REF_ECX, ASSIGN_REF_ESI, ASSIGN_REF_EDI, ASSIGN_REF_EBP, CHECKED_ASSIGN_REF_EAX,
    CHECKED_ASSIGN_REF_EBX, CHECKED_ASSIGN_REF_ECX, CHECKED_ASSIGN_REF_ESI, CHECKED_ASSIGN_REF_EDI,
    CHECKED_ASSIGN_REF_EBP, LOOP_CLONE_CHOICE_ADDR, DEBUG_LOG_LOOP_CLONING, THROW_ARGUMENTEXCEPTION,
    THROW_ARGUMENTOUTOFRANGEEXCEPTION, THROW_NOT_IMPLEMENTED, THROW_PLATFORM_NOT_SUPPORTED, THROW_TYPE_NOT_SUPPORTED,
    THROW_AMBIGUOUS_RESOLUTION_EXCEPTION, THROW_ENTRYPOINT_NOT_FOUND_EXCEPTION, JIT_PINVOKE_BEGIN, JIT_PINVOKE_END,
    JIT_REVERSE_PINVOKE_ENTER, JIT_REVERSE_PINVOKE_ENTER_TRACK_TRANSITIONS, JIT_REVERSE_PINVOKE_EXIT,
    JIT_REVERSE_PINVOKE_EXIT_TRACK_TRANSITIONS, GVMLOOKUP_FOR_SLOT, STACK_PROBE, PATCHPOINT, PATCHPOINT_FORCED,
    CLASSPROFILE32, CLASSPROFILE64, DELEGATEPROFILE32, DELEGATEPROFILE64, VTABLEPROFILE32, VTABLEPROFILE64,
    COUNTPROFILE32, COUNTPROFILE64, VALUEPROFILE32, VALUEPROFILE64, VALIDATE_INDIRECT_CALL, DISPATCH_INDIRECT_CALL,
    ALLOC_CONTINUATION, ALLOC_CONTINUATION_METHOD, ALLOC_CONTINUATION_CLASS)
# The JIT picks these by itself, late in a compile.
list common_helpers of helper (
    ARRADDR_ST, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, ASSIGN_REF, CHECKED_ASSIGN_REF, ASSIGN_BYREF, BULK_WRITEBARRIER,
    MEMSET, MEMZERO, MEMCPY)
# Up to this one are arithmetic, allocation, casts, exceptions, write barriers and static bases. Some later helpers
# exist only for precompiled code or for other targets.
list last_general_helper of helper (GETPINNED_NONGCSTATIC_BASE_NOCTOR)
# A 64-bit runtime has neither these among them, nor all those of integer arithmetic, which end with ULMOD.
list absent_helpers of helper (
    NEWSFAST_FINALIZE, NEWSFAST_ALIGN8_VC, NEWSFAST_ALIGN8_FINALIZE, ENDCATCH, GETSTATICFIELDADDR_TLS)

# ---- Structures: size in memory / size in a packet

struct sig_info 112/84 (
    call_convention call_conv, class result_class, class result_sig_class, u8 result_type, u8 flags, u16 argument_count,
    u32 padding as none, u32 class_inst_count, handles class_inst sized class_inst_count,
    u32 method_inst_count, handles method_inst sized method_inst_count,
    arg_list arguments, signature signature sized signature_size, signature_size signature_size,
    address method_signature, module scope, token token)
view sig_class_context of sig_info 32 (
    class_inst_count, class_inst, method_inst_count, method_inst, method_signature, scope)
view sig_type_context of sig_info 40 (
    flags, argument_count, class_inst_count, class_inst, method_inst_count, method_inst, method_signature, scope)
view sig_call_site of sig_info 16 (signature, signature_size, scope)
view sig_cookie of sig_info 20 (signature_size, signature, scope, token)

struct method_info 272/208 (
    method method, module scope, il il sized il_size, u32 il_size, u32 max_stack, u32 eh_count, bits options,
    u32 region_kind, sig_info arguments, sig_info locals)

struct resolved_token 80/64 (
    context context, module scope, token token, token_kind token_kind, class cls, method method, field field,
    signature type_spec sized type_spec_size, signature_size type_spec_size,
    signature method_spec sized method_spec_size, signature_size method_spec_size)
view token_question of resolved_token 24 (context, scope, token, token_kind)
view token_answer of resolved_token 40 (cls, method, field, type_spec, type_spec_size, method_spec, method_spec_size)
view token_member of resolved_token 16 (method, field)
view token_class of resolved_token 8 (cls)

struct const_lookup 16/12 (u32 access_type, address target)
view entry_point of const_lookup 12 (target, access_type)
struct lookup_kind 24/10 (bool needs_runtime_lookup, u32 kind, u16 flags as u16, address arguments as none)
struct runtime_lookup 64/62 (
    address signature, helper helper, u16 indirections, bool test_for_null, u16 size_offset as u16, u64 offsets[4],
    bool indirect_first_offset, bool indirect_second_offset)
struct lookup 88/84 (
    lookup_kind kind,
    runtime_lookup runtime if kind.needs_runtime_lookup, const_lookup constant unless kind.needs_runtime_lookup)
struct generic_handle_result 104/96 (lookup lookup, address compile_time_handle, u32 handle_type)

struct helper_argument 16/12 (address value, u32 type)
struct helper_desc 72/56 (helper helper, u32 argument_count, helper_argument arguments[4])

struct call_info 352/284 (
    method method, method_flag method_flags, class_flag class_flags, sig_info sig, u32 access_allowed,
    helper_desc access_helper, u32 this_transform, call_kind kind, bool null_instance_check, context context,
    bool context_needs_runtime_lookup, lookup stub_lookup, const_lookup inst_param_lookup,
    bool wrapper_delegate_invoke)
struct field_info 128/100 (
    u32 accessor, field_flag flags, helper helper, u32 offset, jit_type type, class struct_type, u32 access_allowed,
    helper_desc access_helper, const_lookup lookup)
struct devirtualization 224/0 (
    method virtual_method, class object_class, context context, pointer virtual_token,
    method method, context exact_context, u32 detail, resolved_token token, resolved_token unboxed_token,
    bool is_instantiating_stub, bool was_array_interface)
view devirtualization_answer of devirtualization 150 (
    method, is_instantiating_stub as u8, was_array_interface as u8, exact_context, detail, token, unboxed_token)

struct ee_info 88/76 (
    u32 frame_size, u32 frame_size_with_secret_argument, u32 frame_link, u32 frame_call_site_sp,
    u32 frame_callee_saved_fp, u32 frame_call_target, u32 frame_return_address, u32 frame_secret_argument,
    u32 frame_sp_after_prolog, u32 thread_frame, u32 thread_gc_state, u32 delegate_instance,
    u32 delegate_first_target, u32 wrapper_delegate_cell, u32 reverse_pinvoke_frame_size,
    u64 page_size as u32, u64 max_unchecked_null_offset as u32, bits abi, target_os os)
struct async_info 104/100 (
    class continuation, field next, field resume, field state, field flags, field data, field gc_data,
    bool needs_method_handle, method capture_execution_context, method restore_execution_context,
    method capture_continuation_context, method capture_contexts, method restore_contexts)
struct thread_static_blocks 56/52 (
    const_lookup tls_index, address tls_get_addr, address tls_index_object, address thread_vars_section,
    u32 storage_pointer_offset, u32 max_blocks_offset, u32 blocks_offset, u32 thread_local_data_offset)
struct aot_thread_statics 72/52 (
    u32 storage_pointer_offset, const_lookup root_object, const_lookup index_object, const_lookup slow_base,
    const_lookup tls_get_addr)
struct eh_clause 24/24 (
    clause_flag flags, u32 try_offset, u32 try_length, u32 handler_offset, u32 handler_length, token class_or_filter)
struct type_layout_node 40/34 (
    class simd_type, field field, u32 parent, u32 offset, u32 size, u32 field_count, u32 type as u8,
    bool has_significant_padding as u8)
struct tail_call_helpers 32/28 (bits flags, method store_arguments, method call_target, method dispatcher)
struct delegate_ctor_arguments 32/32 (address method, address third, address fourth, address fifth)
struct swift_lowering 48/40 (bool by_reference, u32 types[4], u32 offsets[4], u64 count as u32)
struct fp_struct_lowering 32/24 (bool by_integer_convention, u32 types[2], u32 offsets[2], u64 count as u32)
struct sysv_descriptor 8/32 (bool in_registers, u8 count, u8 classes[2], u8 sizes[2], u8 offsets[2])
struct pgo_schema_entry 24/24 (u64 offset, profile_kind kind, i32 il_offset, i32 count, i32 other)
struct il_variable 12/12 (u32 start, u32 end, u32 number)
struct offset_mapping 12/12 (u32 native_offset, i32 il_offset, bits source)
struct native_variable 40/40 (
    u32 start, u32 end, i32 number, u32 padding, variable_place location_kind, u32 gap, bits location[4])
# The offsets of the locals follow.
struct patchpoint_header 40/0 (u64 callee_saves, address tier0_entry, u32 local_count, i32 frame[5])
struct jit_flags 24/24 (jit_flag flags, bits64 instruction_sets[2])
struct class_entry 8/8 (class cls)
struct offset_entry 4/4 (u32 offset)
struct name_entry 8/4 (string name)
struct alloc_mem_arguments 72/0 (
    u32 hot_size, u32 cold_size, u32 data_size, u32 eh_count, allocation flags,
    address hot, pointer hot_writable, address cold, pointer cold_writable, address data, pointer data_writable)

# ---- Packets that no slot feeds: id, key size / value size. A key size of 0 is a dense map.

map notes 22 0/4 value (bytes notes) common
map compileMethod 143 4/216 value (method_info info, bits flags, target_os os)
map instantiations 184 0/8 value (class cls) common
map getIntConfigValue 151 8/4 key (string name, i32 fallback) value (i32 result) common
map getStringConfigValue 152 4/4 key (string name) value (string result) common
map compileResult 118 4/16 value (address entry, u32 code_size, result_code result)
map resultChecksum 119 0/4 value (bytes checksum) common
map processName 121 0/4 value (string command_line)
map assertLog 138 0/4 value (string text)
map callSiteWithSignature 179 4/92 key (u32 offset) value (sig_info sig, method method)
map callSiteWithoutSignature 180 4/8 key (u32 offset) value (method method)
map resultInstantiations 185 0/8 value (class cls)
# From 256, maps that live in the notes.
# A layout that did not fit depends on the room that the JIT offered, which packet 212 has no place for.
map partialTypeLayout 256 16/12 key (class cls, u64 capacity)
    value (type_layout result, array type_layout_node nodes, u32 count)
# While calls are followed: where a virtual call leads, if its receiver is read from that readonly field. Without a field,
# `method` is that of the receiver's declared class, and these are where it may lead. No target stands for any.
map callTargets 258 28/8 key (method method, field receiver, class cls, u32 number) value (method target)

# ---- Slots. net10.slots has their order.

query isIntrinsic(method method) -> bool packet 192 8/4
query notifyMethodInfoUsage(method method) -> bool packet 214 8/4
query getMethodAttribs(method method) -> method_flag packet 70 8/4 wrap replay
report setMethodAttribs(method method, attribute attributes) packet 129 8/4 key (method) wrap record wrap replay
query getMethodSig(method method, out sig_info sig, class parent) packet 76 16/84 wrap replay
query getMethodInfo(method method, out method_info info, context context) -> bool as u8 packet 74 16/213 throws
    wrap replay
query haveSameMethodDefinition(method first, method second) -> bool packet 213 16/4
query getTypeDefinition(class cls) -> class packet 222 8/8
query canInline(method caller, method callee) -> inline_decision packet 9 16/8 throws
forward beginInlining(method inliner, method inlinee) wrap replay
report reportInliningDecision(method inliner, method inlinee, inline_decision decision, string reason)
    packet 124 0/24 wrap replay
query canTailCall(method caller, method declared_callee, method exact_callee, bool has_prefix as u16) -> bool
    packet 12 26/4
report reportTailCallDecision(method caller, method callee, bool has_prefix, tail_call_decision decision, string reason)
    packet 125 0/28
query getEHinfo(method method, u32 index, out eh_clause clause) packet 51 12/24
query getMethodClass(method method) -> class packet 71 8/8 wrap replay
query getMethodVTableOffset(method method, out u32 indirection, out u32 after_indirection, out bool is_relative)
    packet 78 8/12
custom resolveVirtualMethod(inout devirtualization info) -> bool packet 160 92/151 pool 109
    key (method virtual_method, class object_class, context context, bool has_token, resolved_token token)
    value (bool result as u8, devirtualization_answer answer)
query getUnboxedEntry(method method, out bool needs_method_table) -> method packet 165 8/12
    value (result, needs_method_table)
query getInstantiatedEntry(method method, out method method_argument, out class class_argument) -> method
    packet 228 8/24
query getDefaultComparerClass(class element) -> class packet 188 8/8
query getDefaultEqualityComparerClass(class element) -> class packet 162 8/8
query getSZArrayHelperEnumeratorClass(class element) -> class packet 226 8/8
query expandRawHandleIntrinsic(in resolved_token token as token_question, method caller,
                               out generic_handle_result handle) packet 201 32/96
query isIntrinsicType(class cls) -> bool packet 148 8/4
query getUnmanagedCallConv(method method, in sig_info sig optional as sig_call_site, out bool suppress_gc_transition)
    -> u32 packet 94 24/8 value (result, suppress_gc_transition)
query pInvokeMarshalingRequired(method method, in sig_info sig optional as sig_call_site) -> bool packet 108 24/4
query satisfiesMethodConstraints(class parent, method method) -> bool packet 111 16/4
report methodMustBeLoadedBeforeCodeIsRun(method method) packet 120 0/8
query getGSCookie(out random cookie, out address cookie_address) packet 62 4/16 wrap replay
custom setPatchpointInfo(pointer info) packet 176 4/4 value (memory info)
custom getOSRInfo(out u32 il_offset) -> pointer packet 177 4/8 value (memory info, il_offset)
query resolveToken(inout resolved_token token) packet 109 24/44 throws
    key (token as token_question) value (token as token_answer) wrap replay
query findSig(module module, token token, context context, out sig_info sig) packet 25 20/84
query findCallSiteSig(module module, token token, context context, out sig_info sig) packet 23 20/84
query getTokenTypeAsHandle(in resolved_token token as token_member) -> class packet 89 16/8
custom getStringLiteral(module module, token token, out u16 buffer, i32 capacity, i32 start) -> i32
    packet 175 20/8 value (i32 length, bytes characters)
custom printObjectDescription(object handle, out char buffer, size capacity, out size required) -> size
    packet 197 8/12 key (handle) value (u32 required, string text, u32 length)
query asCorInfoType(class cls) -> jit_type packet 2 8/4 wrap replay
query getClassNameFromMetadata(class cls, out string name_space) -> string packet 166 12/8
    key (cls, asked name_space) value (result, name_space)
query getTypeInstantiationArgument(class cls, u32 index) -> class packet 167 12/8 wrap replay
query getMethodInstantiationArgument(method method, u32 index) -> class packet 227 12/8
custom printClassName(class handle, out char buffer, size capacity, out size required) -> size
    packet 149 8/12 key (handle) value (u32 required, string text, u32 length)
query isValueClass(class cls) -> bool packet 105 8/4
query getClassAttribs(class cls) -> class_flag packet 41 8/4
query getClassAssemblyName(class cls) -> string packet 225 8/4 wrap replay
forward longLifetimeMalloc(size size) -> pointer wrap replay
forward longLifetimeFree(pointer block) wrap replay
query getIsClassInitedFlagAddress(class cls, out const_lookup address, out i32 offset) -> bool packet 205 8/20
query getClassStaticDynamicInfo(class cls) -> address packet 218 8/12 value (result, u32 unused)
query getClassThreadStaticDynamicInfo(class cls) -> address packet 219 8/12 value (result, u32 unused)
query getStaticBaseAddress(class cls, bool is_gc, out const_lookup address) -> bool packet 206 12/16
query getClassSize(class cls) -> u32 packet 47 8/4
query getHeapClassSize(class cls) -> u32 packet 170 8/4
query canAllocateOnStack(class cls) -> bool packet 171 8/4
query getClassAlignmentRequirement(class cls, bool double_align_hint) -> u32 packet 40 12/4
custom getClassGClayout(class cls, out u8 slots) -> u32 packet 43 8/12 value (bytes slots, u32 slot_count, result)
query getClassNumInstanceFields(class cls) -> u32 packet 46 8/4
query getFieldInClass(class cls, i32 index) -> field packet 54 12/8
custom getTypeLayout(class cls, out type_layout_node nodes, inout size count) -> type_layout packet 212 8/12
    key (cls) value (result, array type_layout_node nodes, u32 count)
query checkMethodModifier(method method, string modifier, bool is_optional) -> bool packet 142 16/4
query getNewHelper(class cls, out bool has_side_effects) -> helper packet 80 8/12 throws
query getNewArrHelper(class cls) -> helper packet 79 8/4
query getCastingHelper(in resolved_token token as token_class, bool throwing) -> helper packet 38 12/4
query getSharedCCtorHelper(class cls) -> helper packet 86 8/4
query getTypeForBox(class cls) -> class packet 90 8/8
query getBoxHelper(class cls) -> helper packet 35 8/4
query getUnBoxHelper(class cls) -> helper packet 92 8/4
query getRuntimeTypePointer(class cls) -> object packet 196 8/8
query isObjectImmutable(object object) -> bool packet 200 8/4
query getStringChar(object object, i32 index, out u16 character) -> bool packet 204 12/8 value (result, character)
query getObjectType(object object) -> class packet 199 8/8
query getReadyToRunHelper(in resolved_token token, in lookup_kind kind optional, helper helper, method caller,
                          out const_lookup lookup) -> bool as u8 packet 150 86/13
query getReadyToRunDelegateCtorHelper(in resolved_token target, token constraint, class delegate_type, method caller,
                                      out lookup lookup) packet 157 84/84
query initClass(field field, method method, context context) -> bits packet 97 24/4
report classMustBeLoadedBeforeCodeIsRun(class cls) packet 117 0/8
query getBuiltinClass(builtin_class id) -> class packet 36 4/8
query getTypeForPrimitiveValueClass(class cls) -> jit_type packet 91 8/4
query getTypeForPrimitiveNumericClass(class cls) -> jit_type packet 168 8/4
query canCast(class child, class parent) -> bool packet 5 16/4
query compareTypesForCast(class from, class to) -> i32 packet 163 16/4
query compareTypesForEquality(class first, class second) -> i32 packet 164 16/4
query isMoreSpecificType(class first, class second) -> bool packet 174 16/4
query isExactType(class cls) -> bool packet 215 8/4
query isGenericType(class cls) -> i32 packet 220 8/4
query isNullableType(class cls) -> i32 packet 217 8/4
query isEnum(class cls, out class underlying) -> i32 packet 203 8/12
query getParentType(class cls) -> class packet 81 8/8
query getChildType(class cls, out class child) -> jit_type packet 39 8/12
query isSDArray(class cls) -> bool packet 101 8/4
query getArrayRank(class cls) -> u32 packet 32 8/4 wrap replay
query getArrayIntrinsicID(method method) -> u32 packet 66 8/4
query getArrayInitializationData(field field, u32 size) -> address packet 31 12/8
query canAccessClass(in resolved_token token, method caller, out helper_desc access_helper) -> u32 packet 3 72/60
custom printFieldName(field handle, out char buffer, size capacity, out size required) -> size
    packet 10 8/12 key (handle) value (u32 required, string text, u32 length)
query getFieldClass(field field) -> class packet 53 8/8
query getFieldType(field field, out class struct_type, class owner_hint) -> jit_type packet 59 16/12
query getFieldOffset(field field) -> u32 packet 57 8/4
query getFieldInfo(in resolved_token token, method caller, access flags, out field_info info) packet 55 76/100
query getThreadLocalFieldInfo(field field, bool is_gc as inverse) -> u32 packet 207 12/4
query getThreadLocalStaticBlocksInfo(out thread_static_blocks info) packet 208 4/52
query getThreadLocalStaticInfo_NativeAOT(out aot_thread_statics info) packet 209 8/52 key (u64 one = 1)
query isFieldStatic(field field) -> bool packet 137 8/4
query getArrayOrStringLength(object object) -> i32 packet 202 8/4
query getBoundaries(method method, out u32 count, out array offset_entry offsets sized count, out bits implicit)
    packet 34 8/12 wrap replay
report setBoundaries(method method, u32 count, array offset_mapping mappings sized count) packet 126 4/16 wrap replay
query getVars(method method, out u32 count, out array il_variable variables sized count, out bool extend_others)
    packet 96 8/12
custom setVars(method method, u32 count, pointer variables) packet 130 4/16
    key (u32 unused) value (method, count, array native_variable variables)
forward reportRichMappings(pointer inline_tree, u32 node_count, pointer mappings, u32 mapping_count) wrap replay
forward reportMetadata(string key, bytes value sized size, size size) wrap replay
forward allocateArray(size size) -> pointer wrap replay
forward freeArray(pointer array)
query getArgNext(arg_list argument) -> arg_list packet 29 8/8 wrap replay
query getArgType(in sig_info sig as sig_type_context, arg_list argument, out class value_class) -> bits
    packet 140 48/16 throws wrap replay
custom getExactClasses(class base, i32 capacity, out class classes) -> i32 packet 195 12/8
    value (i32 count, array class_entry classes)
query getArgClass(in sig_info sig as sig_class_context, arg_list argument) -> class packet 139 40/12 throws wrap replay
query getHFAType(class cls) -> u32 packet 159 8/4
custom runWithErrorTrap(callback function, pointer argument) -> bool
custom runWithSPMIErrorTrap(callback function, pointer argument) -> bool
query getEEInfo(out ee_info info) packet 50 4/76
query getAsyncInfo(out async_info info) packet 230 4/100
query getMethodDefFromMethod(method method) -> token packet 72 8/4 wrap replay
custom printMethodName(method handle, out char buffer, size capacity, out size required) -> size
    packet 6 8/12 key (handle) value (u32 required, string text, u32 length)
custom getMethodNameFromMetadata(method method, out string class_name, out string name_space,
                                 out string enclosing_names, size enclosing_capacity as u32) -> string packet 161 20/16
    key (method, asked class_name, asked name_space, enclosing_capacity)
    value (result, class_name, name_space, array name_entry enclosing_names)
query getMethodHash(method method) -> bits packet 73 8/4 wrap replay
query getSystemVAmd64PassStructInRegisterDescriptor(class cls, out sysv_descriptor descriptor) -> bool packet 156 8/36
query getSwiftLowering(class cls, out swift_lowering lowering) packet 216 8/40
query getFpStructLowering(class cls, out fp_struct_lowering lowering) packet 223 8/24
query getThreadTLSIndex(out address indirection) -> u32 packet 88 4/12
query getAddrOfCaptureThreadGlobal(out address indirection) -> address packet 27 4/16
query getHelperFtn(helper helper, out const_lookup entry optional, out method method) packet 233 4/20
query getFunctionEntryPoint(method method, out const_lookup entry as entry_point, access access_flags) packet 60 12/12
    wrap replay
query getFunctionFixedEntryPoint(method method, bool is_unsafe_pointer, out const_lookup entry) packet 61 8/12
    key (method)
query getLazyStringLiteralHelper(module module) -> helper packet 147 8/4
query embedModuleHandle(module module, out address indirection) -> module packet 20 8/16
query embedClassHandle(class cls, out address indirection) -> class packet 16 8/16
query embedMethodHandle(method method, out address indirection) -> method packet 19 8/16
query embedFieldHandle(field field, out address indirection) -> field packet 17 8/16
query embedGenericHandle(in resolved_token token, bool embed_parent, method caller, out generic_handle_result handle)
    packet 18 76/96 key (token, caller, embed_parent)
query getLocationOfThisType(method method, out lookup_kind kind) packet 69 8/10
query getAddressOfPInvokeTarget(method method, out const_lookup entry as entry_point) packet 153 8/12
query getCookieForPInvokeCalliSig(in sig_info sig as sig_cookie, out address indirection) -> address packet 48 20/16
query getCookieForInterpreterCalliSig(in sig_info sig as sig_cookie) -> address packet 232 20/16
    value (result, u64 unused)
query getJustMyCodeHandle(method method, out address indirection) -> address packet 68 8/16
query getProfilingHandle(out bool hook_function, out address handle, out bool indirected) packet 83 4/16
query getCallInfo(in resolved_token token, in resolved_token constrained optional, method caller, bits flags,
                  out call_info info) packet 37 140/288 throws wrap replay
custom getStaticFieldContent(field field, out u8 buffer, i32 size, i32 offset, bool ignore_movable) -> bool
    packet 198 20/8 key (field, size, ignore_movable, offset) value (result, memory content)
custom getObjectContent(object object, out u8 buffer, i32 size, i32 offset) -> bool packet 211 16/8
    value (result, memory content)
query getStaticFieldCurrentClass(field field, out bool is_speculative as u8) -> class packet 172 12/9
    key (field, asked is_speculative) value (result, is_speculative)
query getVarArgsHandle(in sig_info sig as sig_cookie, method method, out address indirection) -> address
    packet 95 28/16
query constructStringLiteral(module module, token token, out address literal) -> u32 packet 15 12/12
query emptyStringLiteral(out address literal) -> u32 packet 21 0/12
query getFieldThreadLocalStoreID(field field, out address indirection) -> u32 packet 58 8/12
query getDelegateCtor(method method, class cls, method target, inout delegate_ctor_arguments arguments) -> method
    packet 49 24/40 key (method, cls, target)
forward methodCompileComplete(method method)
query getTailCallHelpers(in resolved_token token optional empty, in sig_info sig, bits flags,
                         out tail_call_helpers helpers) -> bool as u8 packet 178 152/29 value (result, helpers)
    wrap replay
query getAsyncResumptionStub() -> method packet 231 4/8
custom convertPInvokeCalliToCall(inout resolved_token token, bool must_convert) -> bool packet 169 12/8
    key (module scope, token token) value (method method)
query notifyInstructionSetUsage(instruction_set instruction_set, bool supported) -> bool packet 229 8/4
query updateEntryPointForTailCall(inout const_lookup entry) packet 193 12/12
query getSpecialCopyHelper(class cls) -> method packet 224 8/8
custom allocMem(inout alloc_mem_arguments arguments) packet 115 4/56 key (u32 unused)
    value (u32 hot_size, u32 cold_size, u32 data_size, u32 eh_count, allocation flags, bytes hot, bytes cold,
           bytes data, address hot_address, address cold_address, address data_address)
report reserveUnwindInfo(bool is_funclet, bool is_cold, u32 size) packet 133 0/12
report allocUnwindInfo(address hot_code, address cold_code, u32 start, u32 end, u32 size, bytes block sized size,
                       u32 function_kind) packet 132 0/36 wrap record wrap replay
custom allocGCInfo(size size) -> pointer packet 114 4/12 key (u32 unused) value (size, bytes info)
report setEHcount(u32 count) packet 127 4/4 wrap replay
report setEHinfo(u32 index, in eh_clause clause) packet 128 4/24 key (index) wrap replay
forward logMsg(u32 level, string format, pointer arguments) -> bool = 0
forward doAssert(string file, i32 line, string expression) -> i32 wrap record wrap replay
report reportFatalError(result_code code) packet 123 0/4
custom getPgoInstrumentationResults(method method, out pointer schema, out u32 count, out pointer data,
                                    out profile_source source, out bool is_dynamic) -> i32 packet 187 8/28
    value (count, array pgo_schema_entry schema, memory data, u32 data_size, result, source, is_dynamic)
custom allocPgoInstrumentationBySchema(method method, inout pgo_schema_entry schema, u32 count, out address data)
    -> i32 packet 186 8/20 key (method) value (data, array pgo_schema_entry schema, count, result)
forward recordCallSite(u32 offset, in sig_info sig, method method)
custom recordRelocation(address location, pointer writable, address target, relocation type, i32 delta)
    packet 122 0/24 value (location, target, type, delta)
query getRelocTypeHint(address target) -> relocation packet 84 8/4
query getExpectedTargetArchitecture() -> machine packet 183 4/4
custom getJitFlags(out jit_flags flags, u32 size) -> u32 packet 154 4/8
    key (u32 unused) value (array jit_flags flags, u32 size)
