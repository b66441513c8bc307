# How .NET 11 differs from .NET 10.
extends "net10.spec"
version 11 "0d18a7df-af1f-4481-a72f-aa6cf8aa0a65"

enum machine bits (X86, X64, ARM, ARM64)
flags jit_flag bits64 (
    SPEED_OPT, SIZE_OPT, DEBUG_CODE, DEBUG_EnC, DEBUG_INFO, MIN_OPT, ENABLE_CFG, OSR, ALT_JIT, FROZEN_ALLOC_ALLOWED,
    PORTABLE_ENTRY_POINTS, AOT, PROF_ENTERLEAVE, PROF_NO_PINVOKE_INLINE, ASYNC, RELOC, IL_STUB, PROCSPLIT, BBINSTR,
    BBINSTR_IF_LOOPS, BBOPT, FRAMED, PUBLISH_SECRET_PARAM, USE_PINVOKE_HELPERS, REVERSE_PINVOKE, TRACK_TRANSITIONS,
    TIER0, TIER1, NO_INLINING, USE_DISPATCH_HELPERS = 31)
enum instruction_set u32 (X86BASE = 1, AVX, AVX2, AVX512, AVX512V2, AVX512V3, AVX10V1, AVX10V2, APX)
list foreseen_instruction_sets of instruction_set (AVX, AVX2, AVX512, AVX512V2, AVX10V1, APX)
enum handle_struct u32 (IS_INTEGER = 0)
enum jit_type u32 (
    UNDEF "<UNDEF>", VOID "void", BOOL "bool", CHAR "char", SBYTE "sbyte", BYTE "byte", SHORT "short", USHORT "ushort",
    INT "int", UINT "uint", LONG "long", ULONG "ulong", NATIVE_INT "nint", NATIVE_UINT "nuint", FLOAT "float",
    DOUBLE "double", POINTER "ptr", BY_REF "byref", VALUE_CLASS "struct", CLASS "class")
# Here a type variable is UNDEF.
list unprintable_types of jit_type (BY_REF, UNDEF)
enum relocation u32 (NONE, ABSOLUTE_64, RELATIVE_32, ARM64_TLS_CALL = 10)
flags allocation bits (HOT_CODE, COLD_CODE, DATA, HOLDS_CODE_POINTERS)
enum helper u32 (
    UNDEF, DIV, MOD, UDIV, UMOD, LLSH, LRSH, LRSZ, LMUL, LMUL_OVF, ULMUL_OVF, LDIV, LMOD, ULDIV, ULMOD, LNG2FLT,
    LNG2DBL, ULNG2FLT, ULNG2DBL, DBL2INT_OVF, DBL2LNG, DBL2LNG_OVF, DBL2UINT_OVF, DBL2ULNG, DBL2ULNG_OVF, FLTREM,
    DBLREM, NEWFAST, NEWFAST_MAYBEFROZEN, NEWSFAST, NEWSFAST_FINALIZE, NEWSFAST_ALIGN8, NEWSFAST_ALIGN8_VC,
    NEWSFAST_ALIGN8_FINALIZE, NEW_MDARR, NEW_MDARR_RARE, NEWARR_1_DIRECT, NEWARR_1_MAYBEFROZEN, NEWARR_1_PTR,
    NEWARR_1_VC, NEWARR_1_ALIGN8, INITCLASS, INITINSTCLASS, ISINSTANCEOFINTERFACE, ISINSTANCEOFARRAY, ISINSTANCEOFCLASS,
    ISINSTANCEOFANY, CHKCASTINTERFACE, CHKCASTARRAY, CHKCASTCLASS, CHKCASTANY, CHKCASTCLASS_SPECIAL,
    ISINSTANCEOF_EXCEPTION, BOX, BOX_NULLABLE, UNBOX, UNBOX_TYPETEST, UNBOX_NULLABLE, GETREFANY, ARRADDR_ST,
    LDELEMA_REF, THROW, RETHROW, THROWEXACT, USER_BREAKPOINT, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, THROWNULLREF,
    VERIFICATION, FAIL_FAST, METHOD_ACCESS_EXCEPTION, FIELD_ACCESS_EXCEPTION, CLASS_ACCESS_EXCEPTION, MON_ENTER,
    MON_EXIT, GETCLASSFROMMETHODPARAM, GETSYNCFROMCLASSHANDLE, STOP_FOR_GC, POLL_GC, CHECK_OBJ, ASSIGN_REF,
    CHECKED_ASSIGN_REF, BULK_WRITEBARRIER, GETFIELDADDR, GETSTATICFIELDADDR, GETSTATICFIELDADDR_TLS, GET_GCSTATIC_BASE,
    GET_NONGCSTATIC_BASE, GETDYNAMIC_GCSTATIC_BASE, GETDYNAMIC_NONGCSTATIC_BASE, GETPINNED_GCSTATIC_BASE,
    GETPINNED_NONGCSTATIC_BASE, GET_GCSTATIC_BASE_NOCTOR, GET_NONGCSTATIC_BASE_NOCTOR, GETDYNAMIC_GCSTATIC_BASE_NOCTOR,
    GETDYNAMIC_NONGCSTATIC_BASE_NOCTOR, GETPINNED_GCSTATIC_BASE_NOCTOR, GETPINNED_NONGCSTATIC_BASE_NOCTOR,
    GET_GCTHREADSTATIC_BASE, GET_NONGCTHREADSTATIC_BASE, GETDYNAMIC_GCTHREADSTATIC_BASE,
    GETDYNAMIC_NONGCTHREADSTATIC_BASE, GET_GCTHREADSTATIC_BASE_NOCTOR, GET_NONGCTHREADSTATIC_BASE_NOCTOR,
    GETDYNAMIC_GCTHREADSTATIC_BASE_NOCTOR, GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR,
    GETDYNAMIC_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED, GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED,
    GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED2, GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED2_NOJITOPT,
    GETDIRECTONTHREADLOCALDATA_NONGCTHREADSTATIC_BASE, DBG_IS_JUST_MY_CODE, PROF_FCN_ENTER, PROF_FCN_LEAVE,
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
    JIT_REVERSE_PINVOKE_EXIT_TRACK_TRANSITIONS, GVMLOOKUP_FOR_SLOT, INTERFACEDISPATCH_FOR_SLOT,
    INTERFACELOOKUP_FOR_SLOT, STACK_PROBE, PATCHPOINT, PATCHPOINT_FORCED, CLASSPROFILE32, CLASSPROFILE64,
    DELEGATEPROFILE32, DELEGATEPROFILE64, VTABLEPROFILE32, VTABLEPROFILE64, COUNTPROFILE32, COUNTPROFILE64,
    VALUEPROFILE32, VALUEPROFILE64, VALIDATE_INDIRECT_CALL, DISPATCH_INDIRECT_CALL, ALLOC_CONTINUATION,
    ALLOC_CONTINUATION_METHOD, ALLOC_CONTINUATION_CLASS)
list common_helpers of helper (
    ARRADDR_ST, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, ASSIGN_REF, CHECKED_ASSIGN_REF, BULK_WRITEBARRIER, MEMSET, MEMZERO,
    MEMCPY)
list absent_helpers of helper (NEWSFAST_FINALIZE, NEWSFAST_ALIGN8_FINALIZE, GETSTATICFIELDADDR_TLS)

struct lookup_kind 8/8 (bool needs_runtime_lookup, u32 kind)
struct runtime_lookup 80/74 (
    address signature, helper helper, u16 indirections, bool test_for_null, u16 size_offset as u16, u64 offsets[4],
    bool indirect_first_offset, bool indirect_second_offset, const_lookup helper_entry)
struct lookup 88/94 (
    lookup_kind kind,
    runtime_lookup runtime if kind.needs_runtime_lookup, const_lookup constant unless kind.needs_runtime_lookup)
struct generic_handle_result 104/106 (lookup lookup, address compile_time_handle, u32 handle_type)
struct call_info 344/290 (
    method method, method_flag method_flags, class_flag class_flags, sig_info sig, u32 access_allowed,
    helper_desc access_helper, u32 this_transform, call_kind kind, bool null_instance_check, context context,
    bool context_needs_runtime_lookup, lookup stub_lookup, const_lookup inst_param_lookup)
struct devirtualization 304/0 (
    method virtual_method, class object_class, context context, pointer virtual_token,
    method method, context exact_context, u32 detail, resolved_token token, resolved_token unboxed_token,
    lookup inst_param_lookup)
view devirtualization_answer of devirtualization 242 (
    method, exact_context, detail, token, unboxed_token, inst_param_lookup)
struct ee_info 80/72 (
    u32 frame_size, u32 frame_size_with_secret_argument, u32 frame_link, u32 frame_call_site_sp,
    u32 frame_callee_saved_fp, u32 frame_call_target, u32 frame_return_address, u32 frame_secret_argument,
    u32 frame_sp_after_prolog, u32 thread_frame, u32 thread_gc_state, u32 delegate_instance, u32 delegate_first_target,
    u32 reverse_pinvoke_frame_size, u64 page_size as u32, u64 max_unchecked_null_offset as u32, bits abi, target_os os)
struct async_info 128/128 (class continuation, field fields[4], method helpers[11])
struct wasm_globals 32/32 (address globals[4])
struct native_variable 32/32 (
    u32 start, u32 end, i32 call_return_il_offset, i32 number, variable_place location_kind, bits location[3])
struct patchpoint_header 56/0 (u64 callee_saves, address tier0_entry, u32 local_count, i32 frame[5], i32 async[4])
struct chunk 32/0 (u32 alignment, u32 size, allocation flags, address address, pointer writable)
struct alloc_mem_arguments 16/0 (pointer chunks, u32 chunk_count, u32 eh_count)

remove getInstantiatedEntry, getLazyStringLiteralHelper, getUnboxedEntry

# These hold a lookup, or one of the structures above.
custom resolveVirtualMethod(inout devirtualization info) -> bool packet 160 92/243 pool 109
    key (method virtual_method, class object_class, context context, bool has_token, resolved_token token)
    value (bool result as u8, devirtualization_answer answer)
query expandRawHandleIntrinsic(in resolved_token token as token_question, method caller,
                               out generic_handle_result handle) packet 201 32/106
query getReadyToRunHelper(in resolved_token token, helper helper, method caller, out const_lookup lookup)
    -> bool as u8 packet 150 76/13
query getReadyToRunDelegateCtorHelper(in resolved_token target, token constraint, class delegate_type, method caller,
                                      out lookup lookup) packet 157 84/94
query embedGenericHandle(in resolved_token token, bool embed_parent, method caller, out generic_handle_result handle)
    packet 18 76/106 key (token, caller, embed_parent)
query getLocationOfThisType(method method, out lookup_kind kind) packet 69 8/8
query getCallInfo(in resolved_token token, in resolved_token constrained optional, method caller, bits flags,
                  out call_info info) packet 37 140/294 throws wrap replay
query getEEInfo(out ee_info info) packet 50 4/72
query getAsyncInfo(out async_info info) packet 230 4/128
# The chunks of data are stored as one block, with the gaps between them.
custom allocMem(inout alloc_mem_arguments arguments) packet 115 4/52 key (u32 unused)
    value (u32 hot_size, u32 cold_size, u32 data_size, u32 eh_count, bytes hot, bytes cold, bytes data,
           address hot_address, address cold_address, address data_address)

query canValueClassInstancePointerEscape(method method) -> bool packet 241 8/4
query getAsyncOtherVariant(method method, out bool is_thunk) -> method packet 237 8/12 value (result, is_thunk)
query getAwaitReturnCall(method caller, out context context, out lookup inst_argument) -> method packet 238 8/110
    value (result, context, inst_argument)
query getAwaitAwaiterInContinuationCall(method caller, in resolved_token token, bool is_unsafe, out context context,
                                        out lookup inst_argument) -> method packet 242 76/110
    value (result, context, inst_argument)
query getContinuationType(size data_size, bytes references sized count, size count as u32) -> class packet 234 16/8
# It makes a new stub at each call.
query getAsyncResumptionStub(out address entry) -> method packet 231 4/16 value (result, entry)
forward reportAsyncDebugInfo(pointer info, pointer suspension_points, pointer variables, u32 variable_count)
query getAddressAlignment(address address) -> u32 packet 239 8/4
query getWasmTypeSymbol(words types sized count, size count as u32) -> address packet 235 8/8
query getWasmLowering(class cls) -> u32 packet 236 8/4
query getWasmWellKnownGlobals(out wasm_globals globals) packet 240 4/32
forward recordWasmManagedCallSig(in sig_info sig)
