// Each argument names a way to fail, with exit status 1, once a certain method is optimised.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Threading;

static class Faults
{
    // On-stack replacement optimises it in the middle of its one call.
    static bool LongLoop()
    {
        for (int i = 1; i <= 200_000; i++)
        {
            if (i % 50_000 == 0 && Probe.CallerIsOptimized())
                return true;
        }
        return false;
    }

    // Asked for as Tier0, it is optimised all the same, since on-stack replacement cannot handle it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static unsafe bool StackAllocInLoop()
    {
        int sum = 0;
        for (int i = 1; i < 4; i++)
        {
            int* cells = stackalloc int[i];
            sum += cells[0];
        }
        return sum == 0 && Probe.CallerIsOptimized();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Hot(IEnumerable<int> numbers)
    {
        foreach (int number in numbers)
        {
            if (number == 3 && Probe.CallerIsOptimized())
                return true;
        }
        return false;
    }

    static bool WarmUp()
    {
        for (int call = 0; call < 500; call++)
        {
            if (Hot(new List<int> { 1, 2, 3 }))
                return true;
            Thread.Sleep(3);
        }
        return false;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Overloaded(int number) => number > 0 && Probe.CallerIsOptimized();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Overloaded(long number) => number > 0 && Probe.CallerIsOptimized();

    static bool Dynamic(string name)
    {
        var method = new DynamicMethod(name, typeof(bool), Type.EmptyTypes, typeof(Faults).Module);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Call, typeof(Probe).GetMethod(nameof(Probe.CallerIsOptimized)));
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<bool>>()();
    }

    // The dictionary's precompiled code has inlined the helper through which it asks for a hash code.
    sealed class Witness : IEqualityComparer<object>
    {
        public bool SawOptimizedCaller;

        bool IEqualityComparer<object>.Equals(object left, object right) => left == right;

        [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
        public int GetHashCode(object item)
        {
            SawOptimizedCaller = new StackFrame(1).GetMethod().Name == "TryGetValue";
            return 0;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static bool Precompiled()
    {
        var witness = new Witness();
        new ConcurrentDictionary<object, object>(witness).TryGetValue(witness, out _);
        return witness.SawOptimizedCaller;
    }

    static int Main(string[] arguments)
    {
        bool failed = arguments[0] switch
        {
            "osr" => LongLoop(),
            "stackalloc" => StackAllocInLoop(),
            "tier1" => WarmUp(),
            "overload" => (Overloaded(1) | true) && Overloaded(1L),
            "dynamic" => Dynamic("#odd\n\\x41 <b>`name` \u001b[31mé"),
            "unstable-name" => Dynamic(Guid.NewGuid().ToString()),
            "precompiled" => Precompiled(),
            "always" => LongLoop() | true,
            _ => false,
        };
        Console.WriteLine(failed ? "wrong" : "right");
        return failed ? 1 : 0;
    }
}
