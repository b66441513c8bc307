// As Rules.cs.
module Rules

open System.Runtime.CompilerServices

// jitrr: forbid allocation
let clean (numbers: int[]) = numbers.Length

let free (count: int) : int[] = [| count |]

// jitrr: forbid allocation
[<MethodImpl(MethodImplOptions.NoInlining)>]
let above (count: int) =
    let first = count + 1
    [| first |] (*violations allocation*)

let inside (count': int) =
    // jitrr: forbid allocation
    [| count' |] (*violations allocation*)

// jitrr: forbid allocation
let callsFree (count: int) =
    free count (*violations allocation*)

let generic<'T> (item: 'T) = [| item |] (*violations allocation*) // jitrr: forbid allocation

// jitrr: forbid allocation
let allowed (count: int) =
    [| count |] (*allowed allocation*) // jitrr: allow allocation: it is the result

let texts (number: int) =
    [| box '"'; box (*) ; box "
    // jitrr: forbid allocation \" // jitrr: forbid allocation"
       box """ " // jitrr: forbid allocation"""
       box @"\"
       box $"{number} // jitrr: forbid allocation" |]

(* (* nested *)
   let old () = 1 // jitrr: forbid allocation
*)
type Shelf(size: int) =
    let items = [| size |]

    (* jitrr: forbid allocation *)
    member _.Copy() = [| items.Length |] (*violations allocation*)

    member _.Free() = [| size; size |]

// jitrr: forbid allocation
let closure () : System.Func<int, int[]> =
    System.Func<int, int[]>(fun count -> (*violations allocation*)
        [| count |]) (*violations allocation*)

// jitrr: forbid allocation
let onlyFails (count: int) = if count < 0 then failwithf "%d is negative" count else count

let inLambda (counts: int[]) =
    counts
    |> Array.map (fun count ->
        let twice = count * 2 // jitrr: forbid allocation
        twice + twice / count)
